export * from "@longhaul/langchain/graph";
