import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { nameBeside } from '../disk/names.ts';
import { exists } from '../disk/version.ts';
import { foldersUpToVolume, sameVolume } from '../disk/volumes.ts';

const RECYCLE = `Add-Type -AssemblyName Microsoft.VisualBasic
$files = [Microsoft.VisualBasic.FileIO.FileSystem]
if (Test-Path -LiteralPath $env:ITEM -PathType Container) { $files::DeleteDirectory($env:ITEM, 'OnlyErrorDialogs', 'SendToRecycleBin') }
else { $files::DeleteFile($env:ITEM, 'OnlyErrorDialogs', 'SendToRecycleBin') }`;

const MAC = process.platform === 'darwin';
const homeTrash = (home: string) => (MAC ? path.join(home, '.Trash') : path.join(home, '.local/share/Trash'));

/** A server has none. */
export const hasTrash = (home: string) => process.platform === 'win32' || exists(homeTrash(home));

/** Moves a held item to the trash of its volume, under the name that it had. */
export function trash(item: string, original: string, home: string): void {
  if (process.platform === 'win32') {
    const named = freeName(path.dirname(item), original);
    renameSync(item, named);
    const env = { SystemRoot: process.env.SystemRoot, ITEM: named };
    execFileSync('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', RECYCLE], { env, windowsHide: true });
    return;
  }
  const [volume = ''] = foldersUpToVolume(path.dirname(item));
  const own = path.join(volume, `${MAC ? '.Trashes/' : '.Trash-'}${process.getuid?.()}`);
  const can = sameVolume(path.dirname(item), homeTrash(home)) ? homeTrash(home) : own;
  const files = MAC ? can : path.join(can, 'files');
  mkdirSync(files, { recursive: true, mode: 0o700 });
  const place = freeName(files, original);
  if (!MAC) {
    // As the freedesktop.org specification has it, so that a file manager can put the item back.
    const escaped = original.split('/').map(encodeURIComponent).join('/');
    const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
    mkdirSync(path.join(can, 'info'), { recursive: true, mode: 0o700 });
    const info = path.join(can, 'info', `${path.basename(place)}.trashinfo`);
    writeFileSync(info, `[Trash Info]\nPath=${escaped}\nDeletionDate=${local}\n`);
  }
  renameSync(item, place);
}

function freeName(folder: string, original: string): string {
  const plain = path.join(folder, path.basename(original));
  return exists(plain) || Buffer.byteLength(path.basename(plain)) > 240 ? nameBeside(plain, 'deleted') : plain;
}
