/** @type {import("parlance/main.js").View} */
export const sourceView = { id: "source", title: "Source", render() {} };
