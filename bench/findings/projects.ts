/** Public projects whose history is replayed. `last` is the newest of `count` consecutive first-parent commits. */
export const REPLAYED = [
  {
    name: "itsdangerous",
    last: "672971d66a2ef9f85151e53283113f33d642dabd",
    count: 34,
    check: "PYTHONPATH=src python3 -m pytest -q",
  },
  { name: "uuid", last: "2d3c2a9cc518326daf99a383f07c4d3c44317e4d", count: 40, check: "go test ./..." },
  { name: "clsx", last: "684509c3860a71e9e301b8c33f67e98ad5990c62", count: 26, check: "npm test" },
];
