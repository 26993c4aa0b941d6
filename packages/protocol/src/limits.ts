/** The most characters in an id of a task, context, message, tenant or push config. */
export const MAX_ID_LENGTH = 256;

/** The most characters in a webhook's URL, token or credentials, and in a page token. */
export const MAX_FIELD_LENGTH = 8192;

/** The most parts in one message. */
export const MAX_PARTS = 10_000;

/** The most entries in a list of extensions, media types or referenced tasks. */
export const MAX_LIST_LENGTH = 1000;

/** The most tasks on one page of ListTasks, as the specification sets it. */
export const MAX_PAGE_SIZE = 100;
