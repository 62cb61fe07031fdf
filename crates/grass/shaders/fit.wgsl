// The fit, for passes that only read it.

@group(GRASS_GROUP) @binding(2) var<uniform> grass_fit: GrassFit;
