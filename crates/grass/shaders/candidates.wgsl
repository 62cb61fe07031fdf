// How many strips of each species a tile must try, so that no survivor is missed. Thinning at a
// grazing angle is left out, since it depends on the slope under each plant.

fn grass_species_candidates(tile: GrassTile, index: u32, scale: f32) -> u32 {
    let species = grass_field.species[index];
    let natural = select(0.0, species.share * (1.0 + species.patchiness), (tile.planted & GRASS_MIX_PLANTED) != 0u);
    let share = max(natural, f32((tile.planted >> index) & 1u));
    let cut = grass_cut(species.visible_width, tile.distance, scale);
    let density = grass_field.density * grass_view.density * tile.density * share * min(cut, 1.0);
    // The cap only keeps the sums inside a u32: that many would never fit a budget.
    return u32(clamp(ceil(density * tile.area - tile.phase), 0.0, 1e7)) * species.strips;
}

// Written out, since a software driver limits the loop iterations of the pass that fits the budget.
fn grass_candidate_ends(tile: GrassTile, scale: f32) -> array<vec4u, 2> {
    var first = vec4u(grass_species_candidates(tile, 0u, scale));
    first += vec4u(0u, 1u, 1u, 1u) * grass_species_candidates(tile, 1u, scale);
    first += vec4u(0u, 0u, 1u, 1u) * grass_species_candidates(tile, 2u, scale);
    first += vec4u(0u, 0u, 0u, 1u) * grass_species_candidates(tile, 3u, scale);
    var second = vec4u(first.w + grass_species_candidates(tile, 4u, scale));
    second += vec4u(0u, 1u, 1u, 1u) * grass_species_candidates(tile, 5u, scale);
    second += vec4u(0u, 0u, 1u, 1u) * grass_species_candidates(tile, 6u, scale);
    second += vec4u(0u, 0u, 0u, 1u) * grass_species_candidates(tile, 7u, scale);
    return array(first, second);
}
