use super::{Clumps, Head, Limits, Palette, Settings, Shape, Species, Style, Trampling};

/// Ready-made [`Settings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Preset {
    /// Tall summer grass with seed heads and drifts of wild flowers.
    #[default]
    Meadow,
    /// Short, dense and even, with a few daisies.
    Lawn,
    /// Dry tussocks with pale plumes, and bare earth between them.
    Savanna,
    /// A ripe crop with poppies.
    Wheat,
    /// Short mountain turf full of small flowers.
    Alpine,
    /// Broad blades and tufts in flat, bright colour.
    Stylised,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 6] = [
        Self::Meadow,
        Self::Lawn,
        Self::Savanna,
        Self::Wheat,
        Self::Alpine,
        Self::Stylised,
    ];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["meadow", "lawn", "savanna", "wheat", "alpine", "stylised"][self as usize]
    }

    /// Its settings, to use or edit.
    pub fn settings(self) -> Settings {
        [meadow, lawn, savanna, wheat, alpine, stylised][self as usize]()
    }
}

const BUTTERCUP: Head = Head {
    count: 5,
    length: 0.017,
    width: 0.014,
    spread: 1.05,
    colours: Palette::new([0.8, 0.42, 0.01], [0.9, 0.68, 0.02]),
};

/// A plant on a thin, stiff stem, in the colours of `leaves`.
fn stemmed(leaves: Species, weight: f32, height: [f32; 2], shape: Shape) -> Species {
    Species {
        weight,
        height,
        shape,
        patchiness: 1.0,
        width: 0.003,
        lean: 0.1,
        curl: 0.25,
        stiffness: 0.6,
        ..leaves
    }
}

fn meadow() -> Settings {
    let blade = Species {
        weight: 340.0,
        ..Species::default()
    };
    let arching = Species {
        weight: 70.0,
        patchiness: 0.5,
        height: [0.45, 0.95],
        width: 0.017,
        lean: 0.25,
        curl: 1.3,
        lush: Palette::new([0.025, 0.09, 0.025], [0.09, 0.24, 0.06]),
        ..blade
    };
    let seeds = Head {
        count: 2,
        length: 0.11,
        width: 0.008,
        spread: 0.14,
        colours: Palette::new([0.24, 0.3, 0.1], [0.42, 0.41, 0.23]),
    };
    Settings {
        seed: 0,
        density: 420.0,
        patch_size: 11.0,
        dryness: 0.25,
        variation: 0.7,
        thatch: 1.0,
        sheen: 0.6,
        roughness: 0.5,
        translucency: 0.85,
        style: Style::Natural,
        clumps: Clumps::default(),
        limits: Limits::default(),
        trampling: Trampling::default(),
        species: vec![
            blade,
            arching,
            Species {
                patchiness: 0.5,
                curl: 0.45,
                stiffness: 0.5,
                ..stemmed(blade, 4.0, [0.7, 1.05], Shape::SeedHead(seeds))
            },
            stemmed(blade, 1.6, [0.5, 0.85], Shape::Flower(Head::default())),
            stemmed(blade, 1.6, [0.5, 0.8], Shape::Flower(BUTTERCUP)),
        ],
    }
}

fn lawn() -> Settings {
    let blade = Species {
        weight: 3000.0,
        height: [0.06, 0.12],
        width: 0.005,
        lean: 0.3,
        curl: 0.6,
        stiffness: 0.8,
        lush: Palette::new([0.09, 0.2, 0.03], [0.2, 0.38, 0.06]),
        ..Species::default()
    };
    let daisy = Head {
        length: 0.012,
        width: 0.006,
        ..Head::default()
    };
    Settings {
        density: 3000.0,
        patch_size: 5.0,
        dryness: 0.08,
        variation: 0.4,
        sheen: 0.15,
        clumps: Clumps {
            size: 0.2,
            likeness: 0.5,
            pull: 0.1,
        },
        species: vec![
            blade,
            Species {
                width: 0.0015,
                stiffness: 0.85,
                ..stemmed(blade, 3.0, [0.09, 0.13], Shape::Flower(daisy))
            },
        ],
        ..meadow()
    }
}

fn savanna() -> Settings {
    let blade = Species {
        weight: 300.0,
        height: [0.25, 0.95],
        width: 0.008,
        lean: 0.3,
        curl: 0.9,
        lush: Palette::new([0.1, 0.12, 0.03], [0.33, 0.33, 0.09]),
        dry: Palette::new([0.2, 0.13, 0.045], [0.5, 0.37, 0.14]),
        ..Species::default()
    };
    let plume = Head {
        count: 5,
        length: 0.15,
        width: 0.005,
        spread: 0.13,
        colours: Palette::new([0.42, 0.29, 0.15], [0.62, 0.52, 0.38]),
    };
    Settings {
        density: 300.0,
        patch_size: 16.0,
        dryness: 0.6,
        variation: 0.7,
        thatch: 0.45,
        roughness: 0.65,
        translucency: 0.7,
        clumps: Clumps {
            size: 0.9,
            likeness: 1.0,
            pull: 0.5,
        },
        species: vec![
            blade,
            Species {
                width: 0.002,
                curl: 0.85,
                stiffness: 0.45,
                ..stemmed(blade, 3.5, [0.8, 1.25], Shape::SeedHead(plume))
            },
        ],
        ..meadow()
    }
}

fn wheat() -> Settings {
    let leaf = Species {
        weight: 130.0,
        height: [0.5, 0.8],
        width: 0.011,
        curl: 1.1,
        lush: Palette::new([0.13, 0.13, 0.03], [0.3, 0.28, 0.07]),
        dry: Palette::new([0.2, 0.11, 0.03], [0.44, 0.29, 0.08]),
        ..Species::default()
    };
    let ear = Head {
        count: 1,
        length: 0.11,
        width: 0.016,
        spread: 0.1,
        colours: Palette::new([0.29, 0.2, 0.05], [0.51, 0.41, 0.16]),
    };
    let poppy = Head {
        count: 4,
        length: 0.035,
        width: 0.04,
        spread: 0.95,
        colours: Palette::new([0.3, 0.005, 0.005], [0.8, 0.03, 0.012]),
    };
    Settings {
        density: 360.0,
        patch_size: 20.0,
        dryness: 0.65,
        variation: 0.55,
        translucency: 0.6,
        roughness: 0.6,
        clumps: Clumps {
            size: 1.4,
            likeness: 0.55,
            pull: 0.0,
        },
        species: vec![
            Species {
                patchiness: 0.0,
                width: 0.004,
                lean: 0.06,
                curl: 0.3,
                stiffness: 0.65,
                ..stemmed(leaf, 230.0, [0.62, 1.0], Shape::SeedHead(ear))
            },
            leaf,
            stemmed(Species::default(), 0.9, [0.9, 1.12], Shape::Flower(poppy)),
        ],
        ..meadow()
    }
}

fn alpine() -> Settings {
    let blade = Species {
        weight: 800.0,
        height: [0.1, 0.34],
        width: 0.007,
        lean: 0.3,
        stiffness: 0.6,
        lush: Palette::new([0.07, 0.17, 0.04], [0.2, 0.38, 0.08]),
        dry: Palette::new([0.15, 0.17, 0.05], [0.44, 0.41, 0.14]),
        ..Species::default()
    };
    let sedge = Species {
        weight: 20.0,
        patchiness: 1.0,
        height: [0.18, 0.42],
        width: 0.014,
        lean: 0.35,
        curl: 0.5,
        shape: Shape::Tuft,
        ..blade
    };
    let flower = |weight, head| stemmed(blade, weight, [0.18, 0.36], Shape::Flower(head));
    let coloured = |root, tip| Head {
        colours: Palette::new(root, tip),
        ..BUTTERCUP
    };
    Settings {
        density: 830.0,
        patch_size: 7.0,
        variation: 0.9,
        sheen: 0.4,
        clumps: Clumps {
            size: 0.4,
            likeness: 0.9,
            pull: 0.3,
        },
        species: vec![
            blade,
            sedge,
            flower(4.0, coloured([0.05, 0.03, 0.35], [0.14, 0.16, 0.8])),
            flower(3.0, BUTTERCUP),
            flower(3.0, coloured([0.5, 0.05, 0.25], [0.8, 0.25, 0.55])),
            flower(2.0, Head::default()),
        ],
        ..meadow()
    }
}

fn stylised() -> Settings {
    let blade = Species {
        weight: 140.0,
        height: [0.35, 0.75],
        width: 0.03,
        curl: 0.55,
        lush: Palette::new([0.002, 0.012, 0.012], [0.07, 0.27, 0.045]),
        dry: Palette::new([0.008, 0.03, 0.01], [0.24, 0.4, 0.03]),
        ..Species::default()
    };
    let tuft = Species {
        weight: 14.0,
        patchiness: 0.7,
        height: [0.45, 0.85],
        width: 0.06,
        lean: 0.3,
        curl: 0.35,
        shape: Shape::Tuft,
        ..blade
    };
    let flower = Head {
        count: 5,
        length: 0.035,
        width: 0.026,
        ..Head::default()
    };
    Settings {
        density: 155.0,
        patch_size: 14.0,
        dryness: 0.42,
        variation: 0.5,
        sheen: 0.25,
        style: Style::Stylised,
        species: vec![
            blade,
            tuft,
            stemmed(blade, 0.5, [0.6, 0.85], Shape::Flower(flower)),
        ],
        ..meadow()
    }
}
