export const GO_ON = "Your login had expired, and has been renewed. Go on from where that stopped you.";
