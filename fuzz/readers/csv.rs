//! CSV, with no flags and with those that settle what it leaves open.

use super::{choice, examine, file, seed};
use footwork_session::Result;
use footwork_session::trace::Engine;
use footwork_session::trace::csv::{Csv, CsvOptions, Decimal};

pub fn seeds() -> Vec<Vec<u8>> {
    let full = "time,actor,x,y,z,yaw,vx,vy,vz,move,montage,montage_time,alive,team,radius,foot_l.x,foot_l.y,foot_l.z,hp\n\
        0,a,0,0,0,0,0,0,0,cut,cut,0,true,0,34,0,9,5,3\n0,b,400,0,0,180,0,0,0,,,,true,1,34,,,,3\n\
        0.1,a,30,0,0,10,300,0,0,cut,cut,0.1,true,0,34,9,9,5,2\n";
    vec![
        seed(0, full),
        seed(0, "# framerate: 25\n# id frame x/m y/m z/m\n1 0 0.5 0.5 0\n1 1 0.55 0.5 0\n"),
        seed(
            1,
            "frame,name,pos_x,pos_y,pos_z,qx,qy,qz,qw\n1,\"a\",0,0,0,0,0,0,1\n2,\"a\",0.1,0,0,0,0,0,1\n",
        ),
        seed(
            2,
            "\u{feff}Title\r\ntime [ms];id;x (cm);y (cm);yaw_rad\r\n0;1;10,5;0;0,5\r\n20;1;16,5;0;0,5\r\n",
        ),
        seed(3, "0\ta\t500\tleft\t0\n1\ta\t509\tleft\t0\n"),
    ]
}

pub fn read(bytes: &[u8]) -> Result<()> {
    let (choice, bytes) = choice(bytes);
    let (plain, fps) = (CsvOptions::default(), Some(30.0));
    let options = match choice % 4 {
        0 => plain,
        1 => CsvOptions { engine: Some(Engine::Unity), fps, ..plain },
        2 => CsvOptions { decimal: Some(Decimal::Comma), ..plain },
        _ => CsvOptions { columns: Some("frame,actor,x,_,y".into()), fps, ..plain },
    };
    let (_folder, path) = file("fuzz.csv", bytes);
    let csv = Csv::read(&path)?;
    let tracks = csv.tracks(&options)?;
    tracks.preview(3);
    examine(&tracks.import(&[], None)?.session)
}
