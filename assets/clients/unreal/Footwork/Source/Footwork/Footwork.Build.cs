using UnrealBuildTool;

public class Footwork : ModuleRules
{
	public Footwork(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		// Keeps the system's socket headers, and their macros, out of the generated code.
		bUseUnity = false;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "DeveloperSettings", "Engine" });
		PrivateDependencyModuleNames.AddRange(new[] { "Chaos", "ChaosCore", "NetCore", "PhysicsCore" });

		// Every other build has the same Blueprint nodes, which do nothing there.
		bool bRecords = Target.Configuration != UnrealTargetConfiguration.Shipping &&
			Target.Platform.IsInGroup(UnrealPlatformGroup.Desktop);
		PrivateDefinitions.Add("WITH_FOOTWORK=" + (bRecords ? "1" : "0"));
	}
}
