/** @type {import("parlance/main.js").View} */
export const arraysView = { id: "arrays", title: "Arrays", render() {} };
