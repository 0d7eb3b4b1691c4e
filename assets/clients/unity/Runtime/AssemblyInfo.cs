// A game may call nothing in this assembly, and the linker would then strip it.
[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]
