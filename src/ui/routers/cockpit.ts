export const cockpitRoutes = {};
