/** @type {import("parlance/main.js").View} */
export const arrayView = { id: "array", title: "Array", under: "arrays", render() {} };
