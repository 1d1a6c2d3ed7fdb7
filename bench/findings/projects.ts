/** Public projects whose history is replayed. `last` is the newest of `count` consecutive first-parent commits. */
export const REPLAYED = [
  {
    name: "click",
    last: "2c8cd3ac958a7eb316d67f2d316c27086c4c0369",
    count: 30,
    check: "PYTHONPATH=src python3 -m pytest -q -x -p no:cacheprovider",
  },
  { name: "uuid", last: "2d3c2a9cc518326daf99a383f07c4d3c44317e4d", count: 35, check: "go test ./..." },
  { name: "clsx", last: "684509c3860a71e9e301b8c33f67e98ad5990c62", count: 35, check: "npm test" },
];
