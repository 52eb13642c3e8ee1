// Postgres fails on a value that is not of its column's type, so an id from outside is checked first.

export const ROW_ID = /^\d{1,18}$/;
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
