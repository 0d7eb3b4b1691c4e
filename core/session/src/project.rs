//! `footwork.toml`: what is said once for a game, and holds for the sessions in its folder and below.

use crate::assets::catalog::{Assets, Role, Roles};
use crate::data::{Intent, SavedRule, Thresholds};
use crate::document::{Content, Node, Place, Table, key};
use crate::error::{Error, Result};
use crate::file::{AtomicFile, read_text};
use crate::import::{Choice, CsvOptions};
use crate::settings::{Overlay, RUN_KEYS, TABLES};
use footwork_sim::setting::Range;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, Item, value};

const KEYS: [&str; 8] =
    ["import", "normal", "params", "assets", "notifies", "intended", "not_intended", "rules"];
const IMPORT_KEYS: [&str; 13] = [
    "engine",
    "units",
    "scale",
    "up",
    "origin",
    "fps",
    "time_unit",
    "angles",
    "decimal",
    "columns",
    "only",
    "radius",
    "any_speed",
];
const POSITIVE: Range = Range::of("", 0.001, 1e5);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub path: PathBuf,
    /// None without an `[import]` table.
    pub import: Option<CsvOptions>,
    pub params: Vec<PathBuf>,
    /// Files and folders of animations.
    pub assets: Vec<PathBuf>,
    pub intent: Intent,
    roles: Roles,
}

impl Project {
    const FILE_NAME: &str = "footwork.toml";

    /// The nearest one in the folder of `file` or above it.
    pub fn of(file: &Path) -> Result<Option<Self>> {
        let file =
            dunce::canonicalize(file).or_else(|_| std::path::absolute(file)).unwrap_or(file.into());
        let paths = file.ancestors().skip(1).map(|folder| folder.join(Self::FILE_NAME));
        paths
            .filter(|path| path.is_file())
            .find_map(|path| Self::read(&path).transpose())
            .transpose()
    }

    /// For a running game, which has no file: that of the folder that Footwork was started in.
    pub fn here() -> Result<Option<Self>> {
        Self::of(Self::FILE_NAME.as_ref())
    }

    /// The one that [`Self::of`] finds, or else an empty one, not yet written, beside `file`.
    pub fn of_or_beside(file: &Path) -> Result<Self> {
        let path = file.with_file_name(Self::FILE_NAME);
        match Self::of(file)? {
            Some(found) => Ok(found),
            None if path.exists() => {
                Err(Error::writing(&path, "it is a scenario or a parameter file"))
            }
            None => Ok(Self { path, ..Self::default() }),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.path.canonicalize().ok() == other.path.canonicalize().ok()
    }

    pub fn is_at(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name == Self::FILE_NAME)
            && !matches!(Self::read(path), Ok(None))
    }

    /// None for a scenario or a parameter file that happens to have the name.
    fn read(path: &Path) -> Result<Option<Self>> {
        let root = Node::read(path)?;
        let top = Table::new(&root, String::new())?;
        if root.get("game").is_some_and(|it| matches!(it.content, Content::Text(_))) {
            return Err(
                top.refuse("game", "no file may name a command to run; give it with --game")
            );
        }
        if !KEYS.iter().any(|key| top.has(key))
            && TABLES.iter().chain(&RUN_KEYS).any(|key| top.has(key))
        {
            return Ok(None);
        }
        top.allow_only(&KEYS)?;
        let normal = top.text("normal")?.map(|name| Thresholds::read(&root.place.path(&name)));
        let intent = Intent {
            normal: normal.transpose()?.map(Into::into),
            intended: top.texts("intended")?,
            not_intended: top.texts("not_intended")?,
            rules: read_rules(&top)?,
        };
        Ok(Some(Self {
            path: path.into(),
            import: top.table("import")?.map(|table| read_options(&table)).transpose()?,
            params: top.texts("params")?.iter().map(|name| root.place.path(name)).collect(),
            assets: top.texts("assets")?.iter().map(|name| root.place.path(name)).collect(),
            intent,
            roles: top.table("notifies")?.map_or(Ok(Roles::new()), |table| read_roles(&table))?,
        }))
    }

    /// The one in which the roles of the notifies at `path` are kept. A new one goes beside the
    /// engine's own folder of assets, and not into it.
    pub fn of_assets(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).unwrap_or(path.into());
        if let Some(found) = Self::of(&path.join(Self::FILE_NAME))? {
            return Ok(found);
        }
        let is_top = |folder: &&Path| folder.ends_with("Content") || folder.ends_with("Assets");
        let inside = if path.is_dir() { path.join(Self::FILE_NAME) } else { path.clone() };
        Self::of_or_beside(path.ancestors().find(is_top).unwrap_or(&inside))
    }

    /// The animations in a file or folder, with what their project says of them.
    pub fn assets_at(path: &Path) -> Result<Assets> {
        let project = Self::of_assets(path).or_else(|error| match Self::of(path)? {
            None => Ok(Self::default()),
            Some(_) => Err(error),
        })?;
        let mut assets = Assets::read(path, true)?;
        for Overlay { root, .. } in project.parameter_files()? {
            let choosers = root.get("traversal").and_then(|it| it.get("chooser"));
            let Some(choosers) = choosers.and_then(|it| Table::new(it, String::new()).ok()) else {
                continue;
            };
            for row in ["cmc", "mover"].into_iter().flat_map(|it| choosers.list(it)).flatten() {
                let height = row.number("max_height", POSITIVE).ok().flatten();
                if let Some((montage, height)) = row.text("montage")?.zip(height) {
                    let highest = assets.ledges.entry(montage).or_insert(height);
                    *highest = highest.max(height);
                }
            }
        }
        assets.roles = project.roles;
        Ok(assets)
    }

    /// Its assets' montages and moves, then its parameter files, to go under those of the command line.
    pub fn overlays(&self) -> Result<Vec<Overlay>> {
        let read = |path: &PathBuf| {
            // A folder in which nothing can be read, such as one of Git LFS pointers, is no model.
            let assets = Assets::read(path, !path.is_dir())
                .and_then(|it| match it.errors.first().filter(|_| it.all.is_empty()) {
                    Some(first) => Err(first.clone()),
                    None => Ok(it),
                })
                .map_err(|cause| Error::new(self.path.display(), format!("assets: {cause}")))?;
            let tables = Assets { roles: self.roles.clone(), ..assets }.tables();
            let place = Place::named(&format!("the assets of {}", self.path.display()));
            Ok(Overlay { root: Node::from_json(&tables, &place), is_file: true })
        };
        let assets = self.assets.iter().map(read).collect::<Result<_>>()?;
        Ok([assets, self.parameter_files()?].concat())
    }

    pub fn write_role(&self, notify: &str, role: Role) -> Result<()> {
        self.edit(|document| {
            let entry = document.entry("notifies").or_insert(toml_edit::table());
            match entry.as_table_like_mut().map(|table| table.entry(notify)) {
                Some(toml_edit::Entry::Occupied(old)) => replace(old.into_mut(), value(role.key())),
                Some(new) => drop(new.or_insert(value(role.key()))),
                None => {}
            }
        })
    }

    fn parameter_files(&self) -> Result<Vec<Overlay>> {
        let read = |path: &PathBuf| match path.is_file() {
            true => Overlay::read(path),
            false => Err(Error::new(
                self.path.display(),
                format!("params: there is no file {}", path.display()),
            )),
        };
        self.params.iter().map(read).collect()
    }

    /// Replaces the import flags in the file, and leaves the rest as it is written.
    pub fn write_import(&self, options: &CsvOptions) -> Result<()> {
        fn word<T: Choice>(choice: Option<T>) -> Option<Item> {
            choice.map(|choice| value(choice.word()))
        }
        let items = [
            word(options.engine),
            word(options.units),
            options.scale.map(value),
            word(options.up),
            word(options.origin),
            options.fps.map(value),
            word(options.time_unit),
            word(options.angles),
            word(options.decimal),
            options.columns.as_ref().map(value),
            options.only.as_ref().map(value),
            options.radius.map(value),
            options.any_speed.then(|| value(true)),
        ];
        self.edit(|document| {
            let entry = document.entry("import").or_insert(toml_edit::table());
            let Some(table) = entry.as_table_like_mut() else { return };
            for (key, item) in IMPORT_KEYS.into_iter().zip(items) {
                match (item, table.get_mut(key)) {
                    (Some(item), Some(old)) => replace(old, item),
                    (Some(item), None) => drop(table.insert(key, item)),
                    (None, _) => drop(table.remove(key)),
                }
            }
        })
    }

    /// Makes the file's lists and rules those of `intent`, and leaves the rest as it is written.
    pub fn write_intent(&self, intent: &Intent) -> Result<()> {
        self.edit(|document| {
            for (key, names) in
                [("intended", &intent.intended), ("not_intended", &intent.not_intended)]
            {
                let mut list =
                    document.get(key).and_then(Item::as_array).cloned().unwrap_or_else(Array::new);
                list.retain(|item| names.iter().any(|name| item.as_str() == Some(name)));
                let new =
                    names.iter().filter(|name| list.iter().all(|item| item.as_str() != Some(name)));
                list.extend(new.collect::<Vec<_>>());
                match document.get_mut(key) {
                    Some(old) => replace(old, value(list)),
                    None if !names.is_empty() => document[key] = value(list),
                    None => {}
                }
            }
            write_rules(document, &intent.rules);
        })
    }

    fn edit(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let text = if self.path.exists() { read_text(&self.path)? } else { String::new() };
        let mut document: DocumentMut =
            text.parse().map_err(|cause| Error::writing(&self.path, cause))?;
        change(&mut document);
        let mut edited = document.to_string();
        // toml_edit ends every line with a line feed alone.
        if text.contains("\r\n") {
            edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        AtomicFile::write(&self.path, edited.as_bytes())
    }
}

/// Keeps the comment after the value.
fn replace(old: &mut Item, mut new: Item) {
    if let (Some(old), Some(new)) = (old.as_value(), new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *old = new;
}

fn write_rules(document: &mut DocumentMut, rules: &[SavedRule]) {
    if !rules.is_empty() && !document.contains_key("rules") {
        // Comments at the end of the file stay with the table that they follow.
        let mut above = document.trailing().as_str().unwrap_or_default().to_string();
        if !above.is_empty() && !above.ends_with('\n') {
            above.push('\n');
        }
        if !above.is_empty() || !document.is_empty() {
            above.push('\n');
        }
        let mut table = toml_edit::Table::new();
        table.decor_mut().set_prefix(above);
        document.set_trailing("");
        document.insert("rules", Item::Table(table));
    }
    let Some(table) = document.get_mut("rules").and_then(Item::as_table_like_mut) else { return };
    let names = Vec::from_iter(table.iter().map(|(name, _)| name.to_string()));
    for gone in names.iter().filter(|name| rules.iter().all(|rule| rule.name != **name)) {
        table.remove(gone);
    }
    for SavedRule { name, condition, .. } in rules {
        match table.get_mut(name) {
            Some(old) if old.as_str() == Some(condition) => {}
            Some(old) => replace(old, value(condition)),
            None => drop(table.insert(name, value(condition))),
        }
    }
}

/// Their conditions are read later, against the names of each session.
fn read_rules(top: &Table) -> Result<Vec<SavedRule>> {
    let Some(table) = top.table("rules")? else { return Ok(Vec::new()) };
    let each = table.node.entries().iter().map(|(name, node)| match &node.content {
        _ if name.trim().is_empty() => Err(table.refuse(name, "a rule needs a name")),
        Content::Text(condition) => Ok(SavedRule {
            name: name.clone(),
            condition: condition.clone(),
            place: format!("{}: {}", node.place, key::join(&table.at, name)),
        }),
        _ => Err(table.refuse(name, "expected a condition in quotes, as in 'speed > 900'")),
    });
    each.collect()
}

fn read_roles(table: &Table) -> Result<Roles> {
    let each = table.node.entries().iter().map(|(name, _)| {
        let word = table.text(name)?.unwrap_or_default();
        let role = Role::ALL.into_iter().find(|role| role.key().eq_ignore_ascii_case(&word));
        let cause = || format!("expected one of {}", Role::ALL.map(Role::key).join(", "));
        Ok((name.clone(), role.ok_or_else(|| table.refuse(name, cause()))?))
    });
    each.collect()
}

fn read_options(table: &Table) -> Result<CsvOptions> {
    fn choice<T: Choice>(table: &Table, key: &str) -> Result<Option<T>> {
        let read = |word: String| T::parse(&word).map_err(|cause| table.refuse(key, cause));
        table.text(key)?.map(read).transpose()
    }
    table.allow_only(&IMPORT_KEYS)?;
    Ok(CsvOptions {
        engine: choice(table, "engine")?,
        units: choice(table, "units")?,
        scale: table.number("scale", POSITIVE)?,
        up: choice(table, "up")?,
        origin: choice(table, "origin")?,
        fps: table.number("fps", POSITIVE)?,
        time_unit: choice(table, "time_unit")?,
        angles: choice(table, "angles")?,
        decimal: choice(table, "decimal")?,
        columns: Some(table.texts("columns")?.join(",")).filter(|names| !names.is_empty()),
        only: table.text("only")?,
        radius: table.number("radius", POSITIVE)?,
        any_speed: table.flag("any_speed")? == Some(true),
    })
}
