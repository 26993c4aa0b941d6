export * from "@longhaul/client";
