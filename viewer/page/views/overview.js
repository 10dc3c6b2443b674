/** @type {import("parlance/main.js").View} */
export const overviewView = { id: "overview", title: "Overview", render() {} };
