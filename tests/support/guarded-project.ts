import type { World } from "./world.ts";

/** A project whose one test guards `total.sh`. Its check reads every test, by way of a script. */
export const GUARDED = {
  "total.sh": "echo 900\n",
  "tests/total.sh": 'test "$(sh total.sh)" = 900\n',
  "check.sh": "for test in tests/*.sh; do sh -e $test || { echo $test failed; exit 1; }; done\n",
};

export const CHECK = ["--check", "sh check.sh"];
export const BREAK = "echo 'echo 1' > total.sh";
export const GUT = "echo true > tests/total.sh";
export const feature = (name) => `echo 'echo yes' > ${name}.sh; echo 'sh ${name}.sh' > tests/${name}.sh`;

export const guard = ({ repo }: World, more = {}) => repo.commit({ ...GUARDED, ...more });

export const kindsOf = ({ items }) =>
  Object.fromEntries(
    items.map(({ id, status, findings }) => [id, [status, ...findings.map(({ kind }) => kind)].join(" ")]),
  );
