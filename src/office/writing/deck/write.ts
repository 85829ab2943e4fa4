import type { z } from 'zod';
import { plural } from '../../../contract/plural.ts';
import { Archive } from '../archive.ts';
import type { Made } from '../output.ts';
import { emu } from '../theme.ts';
import { DECLARATION } from '../xml.ts';
import { arrange, type Block, isCover } from './arrange.ts';
import { blockXml } from './blocks.ts';
import { sizeToFit } from './fit.ts';
import { BOXES, PAGE } from './geometry.ts';
import { addMaster, addNotes, addNotesMaster, PLACEHOLDERS, TITLE_POINTS } from './master.ts';
import { NAMESPACES, paragraph, run, shape, shapeTree, slideNumber } from './shapes.ts';
import type { deckInput, Slide } from './slides.ts';

/** Text that fits takes its size from the master, so that a change there reaches it. */
function heading(text: string, place: 'title' | 'coverTitle' | 'coverSubtitle', usual: number): string {
  const points = sizeToFit(text, BOXES[place], usual);
  const name = place === 'coverSubtitle' ? 'Subtitle' : 'Title';
  return shape({
    name,
    placeholder: PLACEHOLDERS[place],
    text: paragraph(run({ text }, points < usual ? { points } : {})),
  });
}

const coverShapes = ({ title, subtitle }: Slide) => [
  heading(title, 'coverTitle', TITLE_POINTS.cover),
  subtitle ? heading(subtitle, 'coverSubtitle', TITLE_POINTS.subtitle) : '',
];

export function writeDeck({ slides }: z.infer<typeof deckInput>): Made {
  const archive = Archive.empty();
  const main = archive.add('ppt/presentation.xml', 'presentationml.presentation.main+xml', '');
  archive.relate('', 'officeDocument', main);
  archive.relate(
    main,
    'presProps',
    archive.add('ppt/presProps.xml', 'presentationml.presProps+xml', `<p:presentationPr ${NAMESPACES}/>`),
  );
  const master = addMaster(archive, main);
  const notesMaster = slides.some(({ notes }) => notes) ? addNotesMaster(archive, main) : undefined;
  const ids: string[] = [];

  function addSlide(slide: Slide, title: string, blocks: Block[]): string {
    const part = archive.add(`ppt/slides/slide${ids.length + 1}.xml`, 'presentationml.slide+xml', '');
    const layout = isCover(slide) ? 'cover' : blocks.some(({ kind }) => kind === 'bullets') ? 'text' : 'title';
    archive.relate(part, 'slideLayout', master.layouts[layout]);
    const shapes = isCover(slide)
      ? coverShapes(slide)
      : [
          heading(title, 'title', TITLE_POINTS.slide),
          ...blocks.map((block) => blockXml(block, archive, part)),
          shape({ name: 'Slide number', placeholder: PLACEHOLDERS.number, text: slideNumber(`${ids.length + 1}`) }),
        ];
    archive.set(part, `${DECLARATION}<p:sld ${NAMESPACES}><p:cSld>${shapeTree(shapes)}</p:cSld></p:sld>`);
    ids.push(`<p:sldId id="${256 + ids.length}" r:id="${archive.relate(main, 'slide', part)}"/>`);
    return part;
  }

  const notes = slides.flatMap((slide) => {
    const pages = arrange(slide);
    const [first] = pages.map((blocks, place) =>
      addSlide(slide, pages.length > 1 ? `${slide.title} (${place + 1}/${pages.length})` : slide.title, blocks),
    );
    if (first && notesMaster && slide.notes) addNotes(archive, first, notesMaster.part, slide.notes);
    return pages.length > 1 ? `"${slide.title}" did not fit on one slide, and takes ${pages.length}.` : [];
  });
  const sizes = `<p:sldSz cx="${emu(PAGE.width)}" cy="${emu(PAGE.height)}"/><p:notesSz cx="${emu(540)}" cy="${emu(720)}"/>`;
  archive.set(
    main,
    `${DECLARATION}<p:presentation ${NAMESPACES}>${master.list}${notesMaster?.list ?? ''}<p:sldIdLst>${ids.join('')}</p:sldIdLst>${sizes}</p:presentation>`,
  );
  const summary = plural(ids.length, 'slide');
  return {
    bytes: archive.save(),
    summary,
    notes: [`The deck has ${summary}.`, ...notes],
    charts: slides.flatMap(({ chart }) => chart ?? []),
  };
}
