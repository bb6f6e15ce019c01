// Reads a JSON array of texts, and prints the number of o200k tokens in each.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { json } from "node:stream/consumers";

const texts = await json(process.stdin);
console.log(JSON.stringify(texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }))));
