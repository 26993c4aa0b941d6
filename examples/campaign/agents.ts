import orchestrator from "./orchestrator.ts";
import { copywriter, publisher, researcher } from "./team.ts";

export default [orchestrator, researcher, copywriter, publisher];
