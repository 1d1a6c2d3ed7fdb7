export { AttentionItem, listAttention, markSeen } from "./attention/service.ts";
