/** Each run and trial has a conversation of its own, which is opened from the schedule's history. */
export const runKey = (scheduleId: string, run: string) => `schedule:${scheduleId}:${run}`;

/** The schedule whose run has this conversation. */
export const scheduleOfKey = (sessionKey: string) => /^schedule:([^:]+):/.exec(sessionKey)?.[1];

/** A worker's or a manager's conversation is reached from its task, and is not listed with the user's own. */
export const isTaskKey = (sessionKey: string) => /^task:.*:/.test(sessionKey);
