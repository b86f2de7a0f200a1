import { timeAction } from "../contenders/action.ts";
import { timeApp } from "../contenders/app.ts";
import { check, hook, remote, timeCommand } from "../contenders/command.ts";
import { type Input, type Shape, SMALL } from "../inputs/change.ts";
import type { Rig } from "../rig/rig.ts";
import { inTurn, type Sample } from "../rig/sample.ts";
import { createGauge, type Environment } from "../rig/stopwatch.ts";
import { judge, multiple, type Table, whole } from "./table.ts";

const MEDIUM: Shape = { ...SMALL, files: 100 };
/** What "about the same" is taken to mean. */
const ABOUT = 1.25;

const PROCESSES = {
  Action: timeAction,
  "`check`": (rig, input, env) => timeCommand(rig, input, check(input), env),
  "`check --head`": (rig, input, env) => timeCommand(rig, input, check(input, { head: true }), env),
  "`check <URL>`": async (rig, input, env) =>
    timeCommand(rig, input, remote("check", input, await rig.open(input)), env),
  "`hook`": (rig, input, env) => timeCommand(rig, input, hook(input), env),
} satisfies Record<string, (rig: Rig, input: Input, env: Environment) => Promise<Sample>>;

type Way = "App" | keyof typeof PROCESSES;

const LOCAL: Way[] = ["`check`", "`check --head`", "`hook`"];
const AXES: [name: string, from: Shape, to: Partial<Shape>, most: number, ways: Way[]][] = [
  ["1,000 → 10,000 files", { ...SMALL, files: 1000 }, { files: 10_000 }, 10, ["`check`", "`check --head`"]],
  ["100 → 1,000 commits", { ...MEDIUM, commits: 100 }, { commits: 1000 }, 10, ["`check`"]],
  ["100 → 1,000 comments", { ...SMALL, comments: 100 }, { comments: 1000 }, 10, ["`check <URL>`"]],
  ["100 → 1,000 manifest entries", { ...MEDIUM, entries: 100 }, { entries: 1000 }, 10, ["`check`", "`hook`"]],
  ["200 → 100,000 files in the repository", SMALL, { repositoryFiles: 100_000 }, ABOUT, LOCAL],
];

export function scaling(rig: Rig): Table {
  const runs = Math.ceil(rig.runs / 3);

  /** Each size has a server of its own, whose peak is that of its whole life. */
  async function throughApp(inputs: Input[]): Promise<Sample[]> {
    const gauges = inputs.map(() => createGauge(rig.scratch));
    const servers = await Promise.all(gauges.map(({ env }) => rig.startServer(env)));
    const contenders = inputs.map((input, index) => () => timeApp(rig, servers[index], input));
    const samples = await inTurn(runs, contenders);
    await Promise.all(servers.map((server) => server.stop("SIGTERM")));
    return samples.map((sample, index) => ({ ...sample, megabytes: gauges[index].megabytes() }));
  }

  function throughProcess(way: keyof typeof PROCESSES, inputs: Input[]): Promise<Sample[]> {
    const contenders = inputs.map((input) => async () => {
      const gauge = createGauge(rig.scratch);
      return { ...(await PROCESSES[way](rig, input, gauge.env)), megabytes: gauge.megabytes() };
    });
    return inTurn(runs, contenders);
  }

  async function measure(way: Way, shapes: Shape[], most: number): Promise<string[]> {
    const inputs = shapes.map(rig.input);
    const [from, to] = await (way === "App" ? throughApp(inputs) : throughProcess(way, inputs));
    const both = (name: string, unit = "") => (name in from ? `${whole(from[name])} → ${whole(to[name])}${unit}` : "");
    const [time, memory] = [to.ms / from.ms, to.megabytes / from.megabytes];
    return [
      both("ms", " ms"),
      multiple(time),
      both("megabytes", " MB"),
      multiple(memory),
      both("requests"),
      both("trips"),
      both("overrun", " ms"),
      ...judge({ [`time ${most}x`]: time <= most, [`memory ${most}x`]: memory <= most }),
    ];
  }

  return {
    title: "Scaling",
    columns: [
      "Input",
      "Time",
      "Growth",
      "Peak memory",
      "Growth",
      "Requests",
      "Round trips",
      "Overrun",
      "At most",
      "Holds",
    ],
    rows: AXES.flatMap(([name, from, to, most, ways]) =>
      (["App", "Action", ...ways] as const).map((way) => ({
        name: `${name}, ${way}`,
        measure: () => measure(way, [from, { ...from, ...to }], most),
      })),
    ),
  };
}
