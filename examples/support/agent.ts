import { orders, payments, returns } from "./back-office.ts";
import desk from "./desk.ts";

export default [desk, orders, returns, payments];
