import { write } from '@e965/xlsx';
import { unzipSync } from 'fflate';
import { loadBook } from '../../reading/workbook.ts';

/** The parts of an xlsx file with what the reader understands of an xls, xlsb or ods file. */
export const convertedParts = async (file: string, format: string) =>
  new Map(Object.entries(unzipSync(write(await loadBook(file, format), { type: 'buffer', bookType: 'xlsx' }))));
