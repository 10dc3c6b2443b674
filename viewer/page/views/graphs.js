/** @type {import("parlance/main.js").View} */
export const graphsView = { id: "graphs", title: "Graphs", render() {} };
