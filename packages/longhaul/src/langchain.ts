export * from "@longhaul/langchain";
