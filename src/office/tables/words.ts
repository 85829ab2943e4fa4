/** The words by which a table's rows and columns give themselves away. */

const TOTALS =
  'totals?|sub-? ?totals?|totale|totaal|sum|summe|gesamt(?:summe|ergebnis|betrag)?|zwischensumme|insgesamt|sous-total|somme|suma|razem|итого|всего|[合总總小累]\\s*[计計]|汇总|集計|합계|소계';

const RESULTS =
  'all(?: \\w+)?|overall|(?:gross|operating|net) (?:profit|income|margin)|ebitd?a?|全部|毛利润?|(?:营业|净)利润';

export const TOTAL_LABEL = new RegExp(`^(?:grand |overall )?(?:${TOTALS})(?: g[eé]n[eé]ral)? ?[:：.]?$`, 'i');
/** "North total", but also "Total Care Ltd". */
export const TOTAL_WITHIN = new RegExp(`(?<![a-z])(?:${TOTALS})(?![a-z])|ergebnis$|^(?:${RESULTS})$`, 'i');
export const TOTAL_FIRST = new RegExp(`^(?:grand )?(?:${TOTALS}) `, 'i');
export const STATISTIC_LABEL =
  /^(?:average|avg|mean|median|minimum|maximum|durchschnitt|mittelwert|moyenne|平均值?) ?[:：.]?$/i;
export const NO_VALUE =
  /^(?:[-–—?]+|n\.?\/?a\.?|nan|null|none|nil|tb[acd]|unknown|pending|无|\p{Sc} ?-+|-+ ?\p{Sc})$/iu;

/** Tests a column's name, in which "orderId" and "order_id" are two words. */
function naming(words: string, chinese: string) {
  const pattern = new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})|${chinese}`, 'iu');
  return (name: string) => pattern.test(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
}

export const NAMES = {
  code: naming(
    'id|code|sku|zip|postcode|plz|phone|tel|ean|isbn|ref|^(?:invoice|order|index)$|(?:no|nr|number|nummer|#)(?=\\W*$)',
    '[编单账工序]号|代码|编码|电话|邮编|番号',
  ),
  date: naming('date|datum|fecha|data|day|time|timestamp|month|week|period|created|дата', '日期|时间|月份|日付'),
  year: naming('^(?:fiscal )?(?:year|jahr|année|año|fy)$', '^年[份度]?$'),
  month: naming('^(?:month|monat|mois|mes)$', '^月份?$'),
  calendar: naming('^(?:month|monat|mois|mes|quarter|week|kw|day|hour)$', '^(?:月份?|季度|周|日)$'),
  takings: naming('revenues?|sales|turnover|umsatz|erlös|ventas|ventes|выручка', '销售[金总]?额|营业额|收入|売上'),
  amount: naming('amount|total|net|gross|value|betrag|summe|montant|importe|сумма', '金额|金額|总额|总价|合计'),
  money: naming('profit|income|costs?|spend|spent|expenses?|paid|payment|salary|kosten|gewinn', '利润|成本|费用|支出'),
  quantity: naming('units|quantity|qty|count|sold|hours|menge|anzahl|quantité|cantidad', '数量|销量'),
  /** Numbers whose sum means nothing. */
  price: naming('price|unit.?cost|\\w*preis|prix|precio', '单价|単価|价格'),
  rate: naming('rate|ratio|percent|pct|average|avg|per|each|age|rating|balance|saldo', '%|率|余额|年龄|年齢'),
  currency: naming('^(?:currency(?:.code)?|ccy|curr?|währung|devise|moneda)$', '^(?:币种|货币|通貨)$'),
};

/** What people group by, the likeliest first. */
export const GROUP_NAMES = [
  naming('region|area|territory|gebiet|région', '地区|区域|地域'),
  naming('category|department|team|segment|kategorie|catégorie', '类别|分类|部门'),
  naming('product|item|produkt|artikel|produit', '产品|商品'),
  naming('store|channel|country|city|customer|client|rep|salesperson|kunde', '门店|渠道|城市|客户|销售员'),
];

export const namesMeasure = (name: string) =>
  !NAMES.code(name) && (NAMES.takings(name) || NAMES.amount(name) || NAMES.money(name) || NAMES.quantity(name));

/** What two spellings of one name have in common: "North", " north" and "ＮＯＲＴＨ." */
export const nameKey = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=\p{L})\.$/u, '');
