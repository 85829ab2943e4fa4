import { type BrowserWindow, type ContextMenuParams, clipboard, Menu, type MenuItemConstructorOptions } from 'electron';
import { externalLink } from './addresses.ts';
import type { Commands } from './commands.ts';

type Items = MenuItemConstructorOptions[];

const separator = { type: 'separator' } as const;

export function setApplicationMenu(commands: Commands) {
  const settings = { label: 'Settings…', click: () => commands.showMain({ screen: 'settings' }) };
  const file: Items = [
    { label: 'New Conversation', click: () => commands.showMain({ screen: 'chat' }) },
    { label: 'Quick Prompt', click: () => commands.showQuick() },
    { label: 'Stop Everything', click: () => commands.stopEverything() },
    separator,
  ];
  const leading: Items =
    process.platform === 'darwin'
      ? [
          {
            role: 'appMenu',
            submenu: [
              { role: 'about' },
              separator,
              settings,
              separator,
              { role: 'hide' },
              { role: 'hideOthers' },
              separator,
              { role: 'quit' },
            ],
          },
          { label: 'File', submenu: [...file, { role: 'close' }] },
        ]
      : [{ label: '&File', submenu: [...file, settings, separator, { role: 'quit', accelerator: 'Control+Q' }] }];

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([...leading, { role: 'editMenu' }, { role: 'viewMenu' }, { role: 'windowMenu' }]),
  );
}

export function showTextMenu(window: BrowserWindow, { isEditable, editFlags, linkURL }: ContextMenuParams) {
  const items: Items = [];
  if (isEditable) {
    items.push(
      { role: 'undo', enabled: editFlags.canUndo },
      { role: 'redo', enabled: editFlags.canRedo },
      separator,
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll' },
    );
  } else if (editFlags.canCopy) {
    items.push({ role: 'copy' });
  }
  if (externalLink(linkURL)) items.push({ label: 'Copy Link', click: () => clipboard.writeText(linkURL) });
  if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
}
