import { join } from "node:path";
import { writeFile } from "../../tests/support/agents.ts";
import { seedHistory } from "../../tests/support/history.ts";
import { withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows } from "../measure.ts";
import { ratio, serveGiga } from "../services.ts";

const WORDS = ["files", "search", "browser", "database", "tickets", "calendar", "mail", "maps", "payments", "logs"];

const catalog = () =>
  withWorld(async (world) => {
    const plugins = Array.from({ length: 10_000 }, (_, index) => ({
      name: `${WORDS[index % 10]}-${index}`,
      description: `Connects an agent to ${WORDS[(index * 7) % 10]} and ${WORDS[(index * 3) % 10]}, with read and write tools for a team.`,
      source: "./",
    }));
    writeFile(join(world.root, "market/.claude-plugin/marketplace.json"), JSON.stringify({ plugins }));
    await world.giga.json([
      "integration",
      "source",
      "add",
      "big",
      join(world.root, "market"),
      "--format",
      "marketplace",
    ]);
    await seedHistory(world, 2000);
    const service = await serveGiga(world);
    const { search, list } = await interleaved(301, {
      // Fifty results, and too few by name to stop early.
      search: () => service.time("/api/catalog?q=agent+payments"),
      list: () => service.time("/api/sessions?limit=50"),
    });
    await service.stop();
    return [ratio("search 10,000 entries", "ms", search, ["list 50 sessions", list], 2)];
  });

export const rows: Rows = { catalog };
