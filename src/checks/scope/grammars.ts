import bash from "prismjs/components/prism-bash.min.js?raw";
import batch from "prismjs/components/prism-batch.min.js?raw";
import c from "prismjs/components/prism-c.min.js?raw";
import clike from "prismjs/components/prism-clike.min.js?raw";
import clojure from "prismjs/components/prism-clojure.min.js?raw";
import core from "prismjs/components/prism-core.min.js?raw";
import cpp from "prismjs/components/prism-cpp.min.js?raw";
import csharp from "prismjs/components/prism-csharp.min.js?raw";
import css from "prismjs/components/prism-css.min.js?raw";
import dart from "prismjs/components/prism-dart.min.js?raw";
import elixir from "prismjs/components/prism-elixir.min.js?raw";
import erlang from "prismjs/components/prism-erlang.min.js?raw";
import fsharp from "prismjs/components/prism-fsharp.min.js?raw";
import go from "prismjs/components/prism-go.min.js?raw";
import groovy from "prismjs/components/prism-groovy.min.js?raw";
import haskell from "prismjs/components/prism-haskell.min.js?raw";
import hcl from "prismjs/components/prism-hcl.min.js?raw";
import java from "prismjs/components/prism-java.min.js?raw";
import javascript from "prismjs/components/prism-javascript.min.js?raw";
import json from "prismjs/components/prism-json.min.js?raw";
import jsx from "prismjs/components/prism-jsx.min.js?raw";
import julia from "prismjs/components/prism-julia.min.js?raw";
import kotlin from "prismjs/components/prism-kotlin.min.js?raw";
import lisp from "prismjs/components/prism-lisp.min.js?raw";
import lua from "prismjs/components/prism-lua.min.js?raw";
import markup from "prismjs/components/prism-markup.min.js?raw";
import markupTemplating from "prismjs/components/prism-markup-templating.min.js?raw";
import nix from "prismjs/components/prism-nix.min.js?raw";
import ocaml from "prismjs/components/prism-ocaml.min.js?raw";
import perl from "prismjs/components/prism-perl.min.js?raw";
import php from "prismjs/components/prism-php.min.js?raw";
import powershell from "prismjs/components/prism-powershell.min.js?raw";
import python from "prismjs/components/prism-python.min.js?raw";
import r from "prismjs/components/prism-r.min.js?raw";
import ruby from "prismjs/components/prism-ruby.min.js?raw";
import rust from "prismjs/components/prism-rust.min.js?raw";
import scala from "prismjs/components/prism-scala.min.js?raw";
import scss from "prismjs/components/prism-scss.min.js?raw";
import sql from "prismjs/components/prism-sql.min.js?raw";
import swift from "prismjs/components/prism-swift.min.js?raw";
import toml from "prismjs/components/prism-toml.min.js?raw";
import tsx from "prismjs/components/prism-tsx.min.js?raw";
import typescript from "prismjs/components/prism-typescript.min.js?raw";
import visualBasic from "prismjs/components/prism-visual-basic.min.js?raw";
import yaml from "prismjs/components/prism-yaml.min.js?raw";
import zig from "prismjs/components/prism-zig.min.js?raw";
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
  perl: [perl],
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
