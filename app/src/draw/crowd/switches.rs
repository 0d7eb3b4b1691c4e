//! Which of the draws of units are on.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CrowdDraw {
    Navmesh,
    Paths,
    Slots,
    Quad,
    Cells,
    PersonalSpace,
    Density,
    Waiting,
    Neighbours,
    Contacts,
    Forces,
}

impl CrowdDraw {
    pub(crate) const OF_ALL: [Self; 6] =
        [Self::Navmesh, Self::Paths, Self::Slots, Self::Quad, Self::Cells, Self::PersonalSpace];
    pub(crate) const HEAT_MAPS: [Self; 2] = [Self::Density, Self::Waiting];
    pub(crate) const OF_ONE: [Self; 3] = [Self::Neighbours, Self::Contacts, Self::Forces];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Navmesh => "Navmesh",
            Self::Paths => "Paths",
            Self::Slots => "Formation Slots",
            Self::Quad => "Selection Quad",
            Self::Cells => "Occupied Cells",
            Self::PersonalSpace => "Personal Space",
            Self::Density => "Density Map",
            Self::Waiting => "Waiting Map",
            Self::Neighbours => "Neighbours",
            Self::Contacts => "Predicted Contacts",
            Self::Forces => "Forces",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CrowdDraws(u16);

impl Default for CrowdDraws {
    fn default() -> Self {
        use CrowdDraw::*;
        let on = [Navmesh, Paths, Slots, Quad, Neighbours, Contacts, Forces];
        Self(on.into_iter().map(|draw| 1 << draw as u16).sum())
    }
}

impl CrowdDraws {
    pub(crate) fn has(self, draw: CrowdDraw) -> bool {
        self.0 & (1 << draw as u16) != 0
    }

    pub(crate) fn toggle(&mut self, draw: CrowdDraw) {
        self.0 ^= 1 << draw as u16;
    }
}
