import { readFileSync } from 'node:fs';

export const limits = JSON.parse(readFileSync('config/limits.json', 'utf8'));
