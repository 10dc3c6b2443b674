/** @type {import("parlance/main.js").View} */
export const timelineView = { id: "timeline", title: "Timeline", render() {} };
