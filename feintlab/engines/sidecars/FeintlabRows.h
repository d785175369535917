// Row structs for the DT_Feintlab*.csv tables. Copy this file into your game module's source.
// Times are ticks, 60 a second, from the start of a move. A move is named by its row.
#pragma once

#include "CoreMinimal.h"
#include "Animation/AnimMontage.h"
#include "Engine/DataTable.h"
#include "FeintlabRows.generated.h"

// DT_FeintlabMoves.csv and DT_FeintlabOpponentMoves.csv. A number that does not apply to a move's kind is 0.
USTRUCT(BlueprintType)
struct FFeintlabMoveRow : public FTableRowBase
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FString Label;
	// attack, feint, block, parry, evade, break or step
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName Kind;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") TSoftObjectPtr<UAnimMontage> Montage;
	// head, body or legs: where it seems to strike, or what it covers
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") TArray<FName> Levels;
	// When the next move may start
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 FreeTick = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 TotalTicks = 0;
	// From VisibleTick to LooksUntilTick it looks like a strike that lands on ImpactTick
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 VisibleTick = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 LooksUntilTick = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 ImpactTick = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 StartupTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 ActiveTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 RecoveryTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float Damage = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 HitStunTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 BlockStunTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 RaiseTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 CoverTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 ReleaseTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float Chip = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 AttackerDelayTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float Cost = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 LockoutTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float ReachM = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float AdvanceM = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float CounterDamage = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 CounterStunTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") bool bKnockdown = false;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") bool bCounterKnockdown = false;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") bool bHeld = false;
	// Whether this attack's Chip replaces that of the block
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") bool bOwnChip = false;
	// Of an attack: strike, unblockable or throw
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName Sort;
	// The controller's number for this move, which FeintOf and Forbids use too
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 Input = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 FeintOf = -1;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") TArray<int32> Forbids;
};

// Wait, then play any one of Moves. With no Moves, watch for that long, ready with the defences.
USTRUCT(BlueprintType)
struct FFeintlabStep
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 WaitTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") TArray<FName> Moves;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName HeadDefence;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName BodyDefence;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName LegsDefence;
};

// DT_FeintlabPlans.csv. The weights of one situation sum to 1.
USTRUCT(BlueprintType)
struct FFeintlabPlanRow : public FTableRowBase
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FString Label;
	// neutral, ahead or behind
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName Situation;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float Weight = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") TArray<FFeintlabStep> Steps;
};

// DT_FeintlabReactions.csv. Draw one row for each exchange. The defences are for outside a plan.
USTRUCT(BlueprintType)
struct FFeintlabReactionRow : public FTableRowBase
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 Ticks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") float Weight = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 MarginTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 LeadTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") int32 RushedLeadTicks = 0;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName HeadDefence;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName BodyDefence;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Feintlab") FName LegsDefence;
};
