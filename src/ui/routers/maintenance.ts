export const maintenanceRoutes = {};
