export { mentionedFiles, readUpload } from "./references.ts";
export type { AttachmentStore, Upload } from "./storage.ts";
export { openAttachmentStore, uploadOf } from "./storage.ts";
