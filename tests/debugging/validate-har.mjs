import { readFileSync } from "node:fs";
import validator from "har-validator";

await validator.har(JSON.parse(readFileSync(process.argv[2], "utf8"))).then(
  () => console.log("valid"),
  (error) => console.log(JSON.stringify(error.errors)),
);
