[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Footwork")]
