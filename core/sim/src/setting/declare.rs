//! The macros that declare settings and their choices.

/// Declares a struct of settings. Each field reads
/// `/// Help` `key: Type = default => "Label", Origin[, range];`
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $(
                $(#[doc = $doc:literal])+
                $key:ident: $ty:ty = $default:expr => $label:literal, $origin:ident $(, $range:expr)?;
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $key: $ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::setting::Group for $name {
            fn settings(&self) -> &'static [$crate::setting::Setting] {
                use $crate::setting::{Field, Origin, Setting};
                const SETTINGS: &[Setting] = &[$(Setting {
                    key: stringify!($key),
                    label: $label,
                    kind: <$ty as Field>::KIND,
                    optional: <$ty as Field>::OPTIONAL,
                    range: [$($range,)? $crate::setting::Range::NONE][0],
                    origin: Origin::$origin,
                    doc: concat!($($doc),+),
                    default: || <$ty as Field>::to_value(&$default),
                }),*];
                SETTINGS
            }

            fn get(&self, key: &str) -> Option<$crate::setting::Value> {
                match key {
                    $(stringify!($key) => Some($crate::setting::Field::to_value(&self.$key)),)*
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, value: $crate::setting::Value) -> bool {
                match key {
                    $(stringify!($key) => $crate::setting::Field::from_value(value)
                        .map(|value| self.$key = value)
                        .is_some(),)*
                    _ => false,
                }
            }
        }
    };
}
pub(crate) use settings;

/// Declares an enum that a setting chooses from. Each variant reads `Variant = "key", "Label";`
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $key:literal, $label:literal;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $key)] $variant,)*
        }

        impl $name {
            pub const CHOICES: &[$crate::setting::Choice] =
                &[$($crate::setting::Choice { key: $key, label: $label }),*];

            pub fn key(self) -> &'static str {
                Self::CHOICES[self as usize].key
            }

            pub fn label(self) -> &'static str {
                Self::CHOICES[self as usize].label
            }

            pub fn from_key(key: &str) -> Option<Self> {
                match key {
                    $($key => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl $crate::setting::Field for $name {
            const KIND: $crate::setting::Kind = $crate::setting::Kind::Choice(Self::CHOICES);

            fn to_value(&self) -> $crate::setting::Value {
                $crate::setting::Value::Text(self.key().into())
            }

            fn from_value(value: $crate::setting::Value) -> Option<Self> {
                match value {
                    $crate::setting::Value::Text(key) => Self::from_key(&key),
                    _ => None,
                }
            }
        }

        impl $crate::checksum::Encode for $name {
            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.push(*self as u8);
            }
        }
    };
}
pub(crate) use choice;
