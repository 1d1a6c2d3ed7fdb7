const description = "Writes release notes from the commits since the last tag.";

const skill = `---
name: release-notes
description: ${description}
---

1. Read the commits since the last tag.
2. List what a user would notice, with breaking changes first.
`;

/** @type {import("gigaloom").Plugin} */
export default () => ({
  catalogs: [
    {
      id: "example-integration",
      // To list what your own server has, take `{ readJson }` here and call it with the server's address.
      packages: async () => [
        {
          kind: "skill",
          name: "release-notes",
          version: "1.0.0",
          description,
          origin: { type: "files", files: { "SKILL.md": skill } },
        },
      ],
    },
  ],
});
