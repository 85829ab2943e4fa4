import { words } from '../system/words.ts';

/** Words and characters that say little about a subject. They are indexed, and count when a query has nothing else. */
export const STOP_WORDS = new Set([
  ...words(`
    a about above after again against all also am an and any are as at be because been before being below between both
    but by can could d did didn do does doesn doing don done down during each ever few for from further had has have
    having he her here hers herself him himself his how i if in into is isn it its itself just ll m many me might more
    most much must my myself no nor not now of off on once only or other our ours ourselves out over own re s same shall
    she should so some such t than that the their theirs them themselves then there these they this those through to
    too under until up us ve very was wasn we were what when where which while who whom whose why will with would you
    your yours yourself yourselves`),
  ...'的了是我你您他她它们在有和与也都就还很太吗呢吧啊呀哦嗯哈这那个么什怎哪谁不没得地着过把被给让对为以之而且或但要会能可一些',
]);

/** English words whose forms no stemmer joins. Forms that are common words of their own, like "left", stay out. */
const IRREGULAR = `
  become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
  choose:chose,chosen come:came dig:dug draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
  fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet forget:forgot,forgotten
  freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard
  hide:hid,hidden hold:held keep:kept know:knew,known learn:learnt lend:lent lose:lost make:made man:men mean:meant
  meet:met mouse:mice pay:paid person:people ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold
  send:sent shoot:shot sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
  swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown tooth:teeth
  understand:understood wake:woke,woken wear:wore,worn win:won woman:women write:wrote,written`;

export const BASE_FORMS = new Map(
  words(IRREGULAR).flatMap((family) => {
    const [base = '', ...forms] = family.split(/[:,]/);
    return forms.map((form) => [form, base] as const);
  }),
);
