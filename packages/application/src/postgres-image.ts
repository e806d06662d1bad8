// It has no dependencies, since `npm start` builds this image while they are being installed.

export const DEFAULT_POSTGRES_IMAGE = 'localhost/berth-postgres:17';
