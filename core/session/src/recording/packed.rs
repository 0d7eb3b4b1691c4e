//! Reads MessagePack within limits.

use super::container::Outcome;
use crate::limits::PACKED_NESTING;
use serde::de::{self, Deserialize, DeserializeOwned, MapAccess, SeqAccess};

/// No length, angle or time of the model is larger, and their products stay finite.
const LARGEST: f64 = 1e12;

pub(super) fn is_plausible(number: f64) -> bool {
    number.abs() <= LARGEST
}

pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(PACKED_NESTING.most);
    T::deserialize(&mut reader).map_err(|error| match error {
        rmp_serde::decode::Error::DepthLimitExceeded => PACKED_NESTING.exceeded().into(),
        error => error.into(),
    })
}

/// For what the model computes with, which must not be NaN or infinite.
pub(super) fn check_numbers(bytes: &[u8]) -> Outcome<()> {
    read(bytes).map(|Plausible| ())
}

/// Any value whose floats all are.
struct Plausible;

impl<'de> Deserialize<'de> for Plausible {
    fn deserialize<D: de::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_any(Self)
    }
}

macro_rules! any {
    ($($visit:ident($($ty:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $ty)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> de::Visitor<'de> for Plausible {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a plain value")
    }

    any!(visit_unit(), visit_bool(bool), visit_str(&str), visit_bytes(&[u8]));

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        let refusal = || E::custom(format!("the number {number:e} is out of range"));
        is_plausible(number).then_some(self).ok_or_else(refusal)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        while entries.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}
