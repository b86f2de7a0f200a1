import bash from "../../../node_modules/prismjs/components/prism-bash.min.js?raw";
import batch from "../../../node_modules/prismjs/components/prism-batch.min.js?raw";
import c from "../../../node_modules/prismjs/components/prism-c.min.js?raw";
import clike from "../../../node_modules/prismjs/components/prism-clike.min.js?raw";
import clojure from "../../../node_modules/prismjs/components/prism-clojure.min.js?raw";
import core from "../../../node_modules/prismjs/components/prism-core.min.js?raw";
import cpp from "../../../node_modules/prismjs/components/prism-cpp.min.js?raw";
import csharp from "../../../node_modules/prismjs/components/prism-csharp.min.js?raw";
import css from "../../../node_modules/prismjs/components/prism-css.min.js?raw";
import dart from "../../../node_modules/prismjs/components/prism-dart.min.js?raw";
import elixir from "../../../node_modules/prismjs/components/prism-elixir.min.js?raw";
import erlang from "../../../node_modules/prismjs/components/prism-erlang.min.js?raw";
import fsharp from "../../../node_modules/prismjs/components/prism-fsharp.min.js?raw";
import go from "../../../node_modules/prismjs/components/prism-go.min.js?raw";
import groovy from "../../../node_modules/prismjs/components/prism-groovy.min.js?raw";
import haskell from "../../../node_modules/prismjs/components/prism-haskell.min.js?raw";
import hcl from "../../../node_modules/prismjs/components/prism-hcl.min.js?raw";
import java from "../../../node_modules/prismjs/components/prism-java.min.js?raw";
import javascript from "../../../node_modules/prismjs/components/prism-javascript.min.js?raw";
import json from "../../../node_modules/prismjs/components/prism-json.min.js?raw";
import jsx from "../../../node_modules/prismjs/components/prism-jsx.min.js?raw";
import julia from "../../../node_modules/prismjs/components/prism-julia.min.js?raw";
import kotlin from "../../../node_modules/prismjs/components/prism-kotlin.min.js?raw";
import lisp from "../../../node_modules/prismjs/components/prism-lisp.min.js?raw";
import lua from "../../../node_modules/prismjs/components/prism-lua.min.js?raw";
import markup from "../../../node_modules/prismjs/components/prism-markup.min.js?raw";
import markupTemplating from "../../../node_modules/prismjs/components/prism-markup-templating.min.js?raw";
import nix from "../../../node_modules/prismjs/components/prism-nix.min.js?raw";
import ocaml from "../../../node_modules/prismjs/components/prism-ocaml.min.js?raw";
import php from "../../../node_modules/prismjs/components/prism-php.min.js?raw";
import powershell from "../../../node_modules/prismjs/components/prism-powershell.min.js?raw";
import python from "../../../node_modules/prismjs/components/prism-python.min.js?raw";
import r from "../../../node_modules/prismjs/components/prism-r.min.js?raw";
import ruby from "../../../node_modules/prismjs/components/prism-ruby.min.js?raw";
import rust from "../../../node_modules/prismjs/components/prism-rust.min.js?raw";
import scala from "../../../node_modules/prismjs/components/prism-scala.min.js?raw";
import scss from "../../../node_modules/prismjs/components/prism-scss.min.js?raw";
import sql from "../../../node_modules/prismjs/components/prism-sql.min.js?raw";
import swift from "../../../node_modules/prismjs/components/prism-swift.min.js?raw";
import toml from "../../../node_modules/prismjs/components/prism-toml.min.js?raw";
import tsx from "../../../node_modules/prismjs/components/prism-tsx.min.js?raw";
import typescript from "../../../node_modules/prismjs/components/prism-typescript.min.js?raw";
import visualBasic from "../../../node_modules/prismjs/components/prism-visual-basic.min.js?raw";
import yaml from "../../../node_modules/prismjs/components/prism-yaml.min.js?raw";
import zig from "../../../node_modules/prismjs/components/prism-zig.min.js?raw";
import type { Language } from "./file-kinds.ts";

export { core };

/** The source text of each language's Prism grammar, after those that it builds on. */
export const grammars: Record<Exclude<Language, "other">, readonly string[]> = {
  bash: [bash],
  batch: [batch],
  c: [clike, c],
  clojure: [clojure],
  cpp: [clike, c, cpp],
  csharp: [clike, csharp],
  css: [css],
  dart: [clike, dart],
  elixir: [elixir],
  erlang: [erlang],
  fsharp: [clike, fsharp],
  go: [clike, go],
  groovy: [clike, groovy],
  haskell: [haskell],
  hcl: [hcl],
  java: [clike, java],
  jsx: [markup, clike, javascript, jsx],
  json: [json],
  julia: [julia],
  kotlin: [clike, kotlin],
  lisp: [lisp],
  lua: [lua],
  markup: [markup, css, clike, javascript],
  nix: [nix],
  ocaml: [ocaml],
  php: [markup, css, clike, javascript, markupTemplating, php],
  powershell: [powershell],
  python: [python],
  r: [r],
  ruby: [clike, ruby],
  rust: [rust],
  scala: [clike, java, scala],
  scss: [css, scss],
  sql: [sql],
  swift: [swift],
  toml: [toml],
  tsx: [markup, clike, javascript, jsx, typescript, tsx],
  typescript: [clike, javascript, typescript],
  "visual-basic": [visualBasic],
  yaml: [yaml],
  zig: [zig],
};
