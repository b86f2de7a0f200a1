/** Apart from the parser, which loads every check, so that naming the file costs nothing. */
export const CONFIG_PATH = ".github/rungate.yml";
