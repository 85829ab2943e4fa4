export const changeTables = `
`;
