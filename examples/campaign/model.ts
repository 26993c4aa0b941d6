import { chatModel } from "../common/chat-model.ts";
import { script } from "./script.ts";

export const model = await chatModel(script);
