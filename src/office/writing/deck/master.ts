import type { Archive } from '../archive.ts';
import { addTheme, COLOURS, emu, exactFill, fill } from '../theme.ts';
import { DECLARATION } from '../xml.ts';
import { BOXES, BULLET } from './geometry.ts';
import { NAMESPACES, paragraph, run, shape, shapeTree, slideNumber, textFrame } from './shapes.ts';

export const PLACEHOLDERS = {
  title: 'type="title"',
  body: 'type="body" idx="1"',
  number: 'type="sldNum" sz="quarter" idx="4"',
  coverTitle: 'type="ctrTitle"',
  coverSubtitle: 'type="subTitle" idx="1"',
};
export const TITLE_POINTS = { slide: 28, cover: 42, subtitle: 20 };

const FIRST_ID = 2 ** 31;
const COLOUR_MAP = `<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" ${['accent1', 'accent2', 'accent3', 'accent4', 'accent5', 'accent6', 'hlink', 'folHlink'].map((name) => `${name}="${name}"`).join(' ')}/>`;

const letters = (points: number, colour: string, bold = 0) =>
  `<a:defRPr sz="${points * 100}" b="${bold}">${colour}<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/><a:cs typeface="+mn-cs"/></a:defRPr>`;
const plainLevel = (look: string, side = 'l') =>
  `<a:lvl1pPr marL="0" indent="0" algn="${side}"><a:buNone/>${look}</a:lvl1pPr>`;
const bulletLevel = (level: number) =>
  `<a:lvl${level}pPr marL="${emu(BULLET.indent * level)}" indent="${-emu(BULLET.indent)}"><a:spcBef><a:spcPts val="1000"/></a:spcBef><a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="${level === 2 ? '–' : '•'}"/>${letters(level > 1 ? 18 : 20, fill('tx1'))}</a:lvl${level}pPr>`;
const prompt = (text: string) => paragraph(run({ text }));

const title = { name: 'Title', placeholder: PLACEHOLDERS.title, text: prompt('Title') };
const body = { name: 'Text', placeholder: PLACEHOLDERS.body, text: prompt('Text') };
const number = { name: 'Slide number', placeholder: PLACEHOLDERS.number, text: slideNumber('‹#›') };

const LAYOUTS = {
  cover: {
    attributes: 'type="title" showMasterSp="0"',
    name: 'Title Slide',
    tree: shapeTree(
      [
        shape({ name: 'Accent', box: BOXES.coverAccent, colour: fill('accent2') }),
        shape({
          ...title,
          placeholder: PLACEHOLDERS.coverTitle,
          box: BOXES.coverTitle,
          frame: textFrame('b'),
          styles: plainLevel(letters(TITLE_POINTS.cover, fill('bg1'), 1)),
        }),
        shape({
          ...body,
          placeholder: PLACEHOLDERS.coverSubtitle,
          box: BOXES.coverSubtitle,
          frame: textFrame('t'),
          styles: plainLevel(letters(TITLE_POINTS.subtitle, fill('bg2'))),
        }),
      ],
      'tx2',
    ),
  },
  text: { attributes: 'type="tx"', name: 'Title and Text', tree: shapeTree([title, body, number].map(shape)) },
  title: { attributes: 'type="titleOnly"', name: 'Title Only', tree: shapeTree([title, number].map(shape)) },
};

export type Layouts = Record<keyof typeof LAYOUTS, string>;

/** The master and its layouts, from which a slide added by hand gets the same look. */
export function addMaster(archive: Archive, main: string): { list: string; layouts: Layouts } {
  const master = archive.add('ppt/slideMasters/slideMaster1.xml', 'presentationml.slideMaster+xml', '');
  addTheme(archive, master);
  archive.relate(main, 'theme', archive.related(master, 'theme')[0]?.part ?? '');
  const parts = Object.entries(LAYOUTS).map(([kind, { attributes, name, tree }]) => {
    const xml = `<p:sldLayout ${NAMESPACES} ${attributes} preserve="1"><p:cSld name="${name}">${tree}</p:cSld></p:sldLayout>`;
    const part = archive.add('ppt/slideLayouts/slideLayout#.xml', 'presentationml.slideLayout+xml', xml);
    archive.relate(part, 'slideMaster', master);
    return [kind, part] as const;
  });
  const ids = parts.map(
    ([, part], place) =>
      `<p:sldLayoutId id="${FIRST_ID + place + 1}" r:id="${archive.relate(master, 'slideLayout', part)}"/>`,
  );
  const shapes = [
    shape({ name: 'Accent', box: BOXES.accent, colour: fill('accent2') }),
    shape({ ...title, box: BOXES.title, frame: textFrame('b') }),
    shape({ ...body, box: BOXES.content, frame: textFrame('t') }),
    shape({
      ...number,
      box: BOXES.number,
      frame: textFrame('ctr'),
      styles: plainLevel(letters(11, exactFill(COLOURS.soft)), 'r'),
    }),
  ];
  const styles = `<p:titleStyle>${plainLevel(letters(TITLE_POINTS.slide, fill('tx2'), 1))}</p:titleStyle><p:bodyStyle>${[1, 2, 3].map(bulletLevel).join('')}</p:bodyStyle><p:otherStyle>${plainLevel(letters(18, fill('tx1')))}</p:otherStyle>`;
  archive.set(
    master,
    `${DECLARATION}<p:sldMaster ${NAMESPACES}><p:cSld>${shapeTree(shapes, 'bg1')}</p:cSld>${COLOUR_MAP}<p:sldLayoutIdLst>${ids.join('')}</p:sldLayoutIdLst><p:txStyles>${styles}</p:txStyles></p:sldMaster>`,
  );
  const list = `<p:sldMasterIdLst><p:sldMasterId id="${FIRST_ID}" r:id="${archive.relate(main, 'slideMaster', master)}"/></p:sldMasterIdLst>`;
  return { list, layouts: Object.fromEntries(parts) as Layouts };
}

const picture = { name: 'Slide', placeholder: 'type="sldImg" idx="2"' };

/** PowerPoint offers to repair a deck whose notes have no master, or whose notes master has no theme of its own. */
export function addNotesMaster(archive: Archive, main: string): { list: string; part: string } {
  const shapes = [
    shape({ ...picture, box: { x: 54, y: 54, width: 432, height: 243 } }),
    shape({ ...body, box: { x: 54, y: 320, width: 432, height: 346 } }),
  ];
  const xml = `<p:notesMaster ${NAMESPACES}><p:cSld>${shapeTree(shapes)}</p:cSld>${COLOUR_MAP}<p:notesStyle>${plainLevel(letters(12, fill('tx1')))}</p:notesStyle></p:notesMaster>`;
  const part = archive.add('ppt/notesMasters/notesMaster1.xml', 'presentationml.notesMaster+xml', xml);
  addTheme(archive, part);
  return {
    part,
    list: `<p:notesMasterIdLst><p:notesMasterId r:id="${archive.relate(main, 'notesMaster', part)}"/></p:notesMasterIdLst>`,
  };
}

export function addNotes(archive: Archive, slide: string, master: string, notes: string): void {
  const shapes = [shape(picture), shape({ ...body, text: notes.split(/\r?\n/).map(prompt).join('') })];
  const xml = `<p:notes ${NAMESPACES}><p:cSld>${shapeTree(shapes)}</p:cSld></p:notes>`;
  const part = archive.add('ppt/notesSlides/notesSlide#.xml', 'presentationml.notesSlide+xml', xml);
  archive.relate(part, 'notesMaster', master);
  archive.relate(part, 'slide', slide);
  archive.relate(slide, 'notesSlide', part);
}
