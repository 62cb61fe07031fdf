//! What the fuzz targets share.

use terrain_hzb::import::{Heightmap, Options, Scale};

/// Any bytes must give an error, or a map that agrees with itself.
pub fn import(bytes: &[u8], name: &str, options: &Options) {
    let Ok(map) = Heightmap::from_bytes(bytes, name, options) else {
        return;
    };
    let (size, range) = (map.size(), map.range());
    assert_eq!(map.samples().len(), size.element_product() as usize);
    let heights = map.samples().iter().filter(|sample| range.contains(sample));
    assert_eq!(heights.count() + map.holes(), map.samples().len());
    if let Ok(field) = map.into_heightfield(Scale::default()) {
        assert_eq!(field.size(), size);
        assert!(field.extent().1.is_finite());
    }
}
